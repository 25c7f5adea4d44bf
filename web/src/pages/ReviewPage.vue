<script setup lang="ts">
import { HourglassOutlined, WarningOutlined } from '@ant-design/icons-vue'
import { Button } from 'ant-design-vue'
import { isActive } from '../api'
import { useLecture } from '../lecture'
import JobStatus from '../parts/JobStatus.vue'
import Pending from '../parts/Pending.vue'
import Trail from '../parts/Trail.vue'
import Desk from '../review/Desk.vue'
import { useTask } from '../tasks'
import { t } from '../words'

const props = defineProps<{ id: string }>()
const { job, steps, error, reload, act } = useLecture(props.id)
const { busy, run } = useTask()
</script>

<template>
  <Pending v-if="!job" :error @retry="reload" />
  <div v-else>
    <Trail :steps />
    <Desk v-if="job.revision" :job :render="() => act('render')" />
    <main v-else class="vacant">
      <component :is="isActive(job) ? HourglassOutlined : WarningOutlined" />
      <h2>{{ t('notRead') }}</h2>
      <JobStatus :job class="status" />
      <Button :loading="busy" @click="run(() => act(isActive(job!) ? 'cancel' : 'render'))">{{
        t(isActive(job) ? 'cancel' : 'retry')
      }}</Button>
    </main>
  </div>
</template>

<style scoped>
.status {
  max-width: 420px;
  margin: 12px auto 16px;
}
</style>
