<script setup lang="ts">
import { Button, Input, Modal, Popconfirm, Tag } from 'ant-design-vue'
import { computed, reactive, ref } from 'vue'
import { useRouter } from 'vue-router'
import { account } from '../account'
import { api, type Course, must, ofCourse } from '../api'
import Invitation from '../parts/Invitation.vue'
import { placed } from '../review/boxes'
import { useLoaded, useTask } from '../tasks'
import { t } from '../words'

const MEMBER = '/api/courses/{course_id}/members/{name}'
const props = defineProps<{ course: Course }>()
const emit = defineEmits<{ changed: [] }>()
const router = useRouter()
const { busy, run } = useTask()
const { value: regions, reload } = useLoaded(() =>
  must(api.GET('/api/courses/{course_id}/regions', ofCourse(props.course.id))),
)
const newcomer = ref('')
const deletion = reactive({ open: false, name: '' })
const me = computed(() => account.value?.user.name)
const owns = computed(() => props.course.members.some((each) => each.owner && each.user.name === me.value))
const ofMember = (name: string) => ({ params: { path: { course_id: props.course.id, name } } })

const put = (name: string, owner: boolean) =>
  run(async () => {
    await must(api.PUT(MEMBER, { ...ofMember(name), body: { owner } }))
    newcomer.value = ''
    emit('changed')
  })
function add() {
  const name = newcomer.value.trim().toLowerCase()
  return put(
    name,
    props.course.members.some((each) => each.owner && each.user.name === name),
  )
}
const remove = (name: string) =>
  run(async () => {
    await must(api.DELETE(MEMBER, ofMember(name)))
    if (name === me.value) await router.push('/')
    else emit('changed')
  })
const stopIgnoring = (region_id: string) =>
  run(async () => {
    await must(
      api.DELETE('/api/courses/{course_id}/regions/{region_id}', {
        params: { path: { course_id: props.course.id, region_id } },
      }),
    )
    await reload()
  })
const deleteCourse = () =>
  run(() => must(api.DELETE('/api/courses/{course_id}', ofCourse(props.course.id))).then(() => router.push('/')))
</script>

<template>
  <section class="panel stack">
    <div>
      <h2>{{ t('members') }}</h2>
      <span class="quiet">{{ t('membersWhy') }}</span>
    </div>
    <table class="list">
      <tbody>
        <tr v-for="{ user, owner } in course.members" :key="user.id">
          <td>{{ user.name }}</td>
          <td>
            <Tag :color="owner ? 'cyan' : 'default'">{{ t(owner ? 'owner' : 'member') }}</Tag>
          </td>
          <td class="end">
            <template v-if="course.members.length > 1">
              <Button v-if="owns" size="small" type="link" @click="put(user.name, !owner)">{{
                t(owner ? 'makeMember' : 'makeOwner')
              }}</Button>
              <Popconfirm
                v-if="owns || user.name === me"
                :title="t('removeMember', { name: user.name })"
                placement="topRight"
                @confirm="remove(user.name)"
              >
                <Button size="small" type="text">{{ t(user.name === me ? 'leave' : 'remove') }}</Button>
              </Popconfirm>
            </template>
          </td>
        </tr>
      </tbody>
    </table>
    <Invitation v-if="owns" :course-id="course.id">
      <form class="row grow" @submit.prevent="add">
        <Input
          v-model:value="newcomer"
          required
          :placeholder="t('existingUser')"
          :aria-label="t('existingUser')"
          style="width: 280px"
        />
        <Button html-type="submit" :disabled="busy">{{ t('add') }}</Button>
      </form>
    </Invitation>
  </section>
  <section class="panel stack">
    <div>
      <h2>{{ t('regions') }}</h2>
      <span class="quiet">{{ t('regionsWhy') }}</span>
    </div>
    <div v-if="regions?.length" class="row regions">
      <div v-for="region in regions" :key="region.id" class="field">
        <div class="map"><div class="hatched" :style="placed(region)" /></div>
        <Button size="small" @click="stopIgnoring(region.id)">{{ t('stopIgnoring') }}</Button>
      </div>
    </div>
  </section>
  <section v-if="owns" class="panel row">
    <div class="grow">
      <h2>{{ t('deleteCourse') }}</h2>
      <span class="quiet">{{ t('deleteCourseWhy') }}</span>
    </div>
    <Button danger @click="deletion.open = true">{{ t('deleteCourse') }}</Button>
    <Modal
      v-model:open="deletion.open"
      :title="t('deleteCourse')"
      :ok-text="t('delete')"
      :ok-button-props="{ danger: true, disabled: deletion.name.trim() !== course.name.trim() }"
      :confirm-loading="busy"
      @ok="deleteCourse"
    >
      <p>{{ t('deleteCourseWhy') }}</p>
      <label class="field"
        ><span>{{ t('typeCourseName') }}</span
        ><Input v-model:value="deletion.name" :placeholder="course.name"
      /></label>
    </Modal>
  </section>
</template>

<style scoped>
.regions {
  flex-wrap: wrap;
  gap: 16px;
}
.map {
  position: relative;
  width: 160px;
  height: 90px;
  border: 1px solid var(--line);
  background: var(--ground);
}
</style>
