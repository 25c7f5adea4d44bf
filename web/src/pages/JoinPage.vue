<script setup lang="ts">
import { TeamOutlined } from '@ant-design/icons-vue'
import { Button } from 'ant-design-vue'
import { useRouter } from 'vue-router'
import { api, must } from '../api'
import { useTask } from '../tasks'
import { t } from '../words'

const props = defineProps<{ code: string }>()
const router = useRouter()
const { busy, run } = useTask()
const join = () =>
  run(async () => {
    const joined = await must(api.POST('/api/invitations/acceptance', { body: { code: props.code } }))
    await router.replace(`/courses/${joined.course_id}`)
  })
</script>

<template>
  <main class="page">
    <div class="panel vacant">
      <TeamOutlined />
      <p>{{ t('joinWhy') }}</p>
      <Button type="primary" :loading="busy" @click="join">{{ t('join') }}</Button>
    </div>
  </main>
</template>
