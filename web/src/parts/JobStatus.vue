<script setup lang="ts">
import { Progress, Tag } from 'ant-design-vue'
import { computed } from 'vue'
import { isRendered, type Job, Problem } from '../api'
import { explain } from '../tasks'
import { t } from '../words'

const COLOURS = {
  queued: 'default',
  running: 'blue',
  in_review: 'blue',
  done: 'green',
  stale: 'gold',
  failed: 'red',
  cancelled: 'default',
}
const props = defineProps<{ job: Job }>()
const state = computed(() => (props.job.state === 'done' && !isRendered(props.job) ? 'stale' : props.job.state))
</script>

<template>
  <div v-if="job.state === 'running'">
    <div class="small quiet">{{ t(job.progress?.phase ?? 'running') }}</div>
    <Progress :percent="Math.floor(100 * (job.progress?.done ?? 0))" size="small" status="active" />
  </div>
  <div v-else>
    <Tag :color="COLOURS[state]">{{ t(state) }}</Tag>
    <div v-if="job.failure" class="small quiet">{{ explain(new Problem(job.failure.kind, job.failure.message)) }}</div>
  </div>
</template>
