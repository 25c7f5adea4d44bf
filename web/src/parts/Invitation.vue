<script setup lang="ts">
import { Button } from 'ant-design-vue'
import { ref } from 'vue'
import { api, must, type Shapes } from '../api'
import { day } from '../formats'
import { useTask } from '../tasks'
import { t } from '../words'
import Secret from './Secret.vue'

const props = defineProps<{ courseId: string }>()
const invitation = ref<Shapes['CreateInvitationResponse']>()
const { busy, run } = useTask()
const create = () =>
  run(
    async () => (invitation.value = await must(api.POST('/api/invitations', { body: { course_id: props.courseId } }))),
  )
const link = (code: string) => `${location.origin}/#/join/${code}`
</script>

<template>
  <div class="row">
    <slot />
    <Button :loading="busy" @click="create">{{ t('createInvitation') }}</Button>
  </div>
  <Secret
    v-if="invitation"
    :value="link(invitation.code)"
    :note="t('invitationOnce', { day: day(invitation.expire_time) })"
  />
</template>
