<script setup lang="ts">
import { ReadOutlined } from '@ant-design/icons-vue'
import { Button, Input } from 'ant-design-vue'
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, must } from '../api'
import Pending from '../parts/Pending.vue'
import { useLoaded, useTask } from '../tasks'
import { t } from '../words'

const router = useRouter()
const { value: courses, error, reload } = useLoaded(() => must(api.GET('/api/courses')))
const { busy, run } = useTask()
const name = ref('')
const create = () =>
  run(async () => {
    const course = await must(api.POST('/api/courses', { body: { name: name.value.trim() } }))
    await router.push(`/courses/${course.id}`)
  })
</script>

<template>
  <main class="page stack">
    <form class="row" @submit.prevent="create">
      <h1 class="grow">{{ t('courses') }}</h1>
      <Input
        v-model:value="name"
        class="name"
        required
        :maxlength="255"
        :placeholder="t('courseName')"
        :aria-label="t('courseName')"
      />
      <Button type="primary" html-type="submit" :loading="busy">{{ t('newCourse') }}</Button>
    </form>
    <Pending v-if="!courses" :error @retry="reload" />
    <div v-else-if="!courses.length" class="panel vacant">
      <ReadOutlined />
      <h2>{{ t('noCourses') }}</h2>
      {{ t('noCoursesWhy') }}
    </div>
    <div v-else class="courses">
      <RouterLink v-for="course in courses" :key="course.id" :to="`/courses/${course.id}`" class="panel">
        <h2 class="clipped" :title="course.name">{{ course.name }}</h2>
        <div class="quiet clipped">
          {{ t('memberCount', { n: course.members.length }) }} ·
          {{ course.members.map((each) => each.user.name).join(', ') }}
        </div>
      </RouterLink>
    </div>
  </main>
</template>

<style scoped>
.name {
  width: 260px;
}
.courses {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(300px, 1fr));
  gap: 16px;
}
.courses a {
  color: inherit;
}
.courses a:hover {
  border-color: var(--accent);
}
</style>
