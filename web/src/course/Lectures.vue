<script setup lang="ts">
import {
  CheckCircleFilled,
  CloudUploadOutlined,
  DeleteOutlined,
  DownloadOutlined,
  FlagFilled,
  PlaySquareOutlined,
} from '@ant-design/icons-vue'
import { Alert, Button, Popconfirm, Progress, Tag } from 'ant-design-vue'
import { computed, ref, shallowRef, watch } from 'vue'
import { account } from '../account'
import { api, isActive, isRendered, type Job, mediaUrl, must, ofCourse, ofJob, type Shapes } from '../api'
import { bytes, clock, day, languageName, usualTarget } from '../formats'
import JobStatus from '../parts/JobStatus.vue'
import Pending from '../parts/Pending.vue'
import { explain, useLoaded, useTask } from '../tasks'
import { dismiss, finished, retry, transfers } from '../uploads'
import { t } from '../words'
import OrderDialog from './OrderDialog.vue'

const props = defineProps<{ courseId: string }>()
const { value: lectures, error, reload } = useLoaded(load, (all) => all.some(({ job }) => isActive(job)))
const { busy, run } = useTask()
const dropped = shallowRef<File[]>([])
const hovering = ref(false)
const sending = computed(() => transfers.filter((each) => each.courseId === props.courseId))
const ready = computed(() => lectures.value?.filter(({ review }) => review?.ready) ?? [])
const unrendered = computed(
  () => lectures.value?.filter(({ job, review }) => isApproved(review) && !isRendered(job) && !isActive(job)) ?? [],
)
watch(finished, reload)

async function load() {
  const jobs: Job[] = []
  let page_token = ''
  do {
    const params = { path: { course_id: props.courseId }, query: { page_token } }
    const page = await must(api.GET('/api/courses/{course_id}/jobs', { params }))
    jobs.push(...page.jobs)
    page_token = page.next_page_token
  } while (page_token)
  if (jobs[0] && !usualTarget.of(props.courseId)) usualTarget.set(props.courseId, jobs[0].options.target_language)
  const reviews = await must(api.GET('/api/courses/{course_id}/reviews', ofCourse(props.courseId)))
  // By name, with numbers as numbers: that is the order in which a course is taught.
  jobs.sort((one, other) => one.upload.name.localeCompare(other.upload.name, undefined, { numeric: true }))
  return jobs.map((job) => ({ job, review: reviews.find((each) => each.job_id === job.id) }))
}

const isApproved = (review?: Shapes['Review']) => !!review?.keyframes && review.approved_keyframes === review.keyframes
const length = ({ upload }: Job) => (upload.span ? clock(upload.span.end - upload.span.start) : t('image'))

const act = (verb: 'render' | 'cancel', ...jobs: Job[]) =>
  run(async () => {
    for (const job of jobs) await must(api.POST(`/api/jobs/{job_id}/${verb}`, ofJob(job.id)))
    await reload()
  })
const remove = (job: Job) => run(() => must(api.DELETE('/api/jobs/{job_id}', ofJob(job.id))).then(reload))

function chosen(event: Event) {
  const input = event.target as HTMLInputElement
  dropped.value = [...(input.files ?? [])]
  input.value = ''
}

function drop(event: DragEvent) {
  hovering.value = false
  dropped.value = [...(event.dataTransfer?.files ?? [])]
}
</script>

<template>
  <div class="stack" @dragover.prevent="hovering = true" @dragleave="hovering = false" @drop.prevent="drop">
    <label class="row drop" :class="{ hovering }">
      <input type="file" multiple :aria-label="t('drop')" @change="chosen" />
      <CloudUploadOutlined />
      <span>
        {{ t('drop') }}<br />
        <span class="small quiet">{{ t('dropWhy', { size: bytes(account?.limits.upload_bytes ?? 0) }) }}</span>
      </span>
    </label>
    <Alert v-if="lectures && error" type="warning" :message="explain(error)" show-icon />
    <Pending v-if="!lectures" :error @retry="reload" />
    <div v-else-if="!lectures.length && !sending.length" class="panel vacant">
      <PlaySquareOutlined />
      <h2>{{ t('noLectures') }}</h2>
      {{ t('noLecturesWhy') }}
    </div>
    <template v-else>
      <div class="panel flush">
        <table class="list">
          <thead>
            <tr>
              <th>{{ t('lecture') }}</th>
              <th width="230">{{ t('status') }}</th>
              <th width="104">{{ t('flags') }}</th>
              <th width="170">{{ t('approval') }}</th>
              <th width="260" />
            </tr>
          </thead>
          <tbody>
            <tr v-for="each in sending" :key="each.id">
              <td>
                <div class="clipped">{{ each.file.name }}</div>
                <div class="small quiet">{{ bytes(each.file.size) }}</div>
              </td>
              <td v-if="each.error" colspan="3">
                <Tag color="red">{{ t('uploadFailed') }}</Tag>
                <div class="small quiet">{{ explain(each.error) }}</div>
              </td>
              <td v-else colspan="3">
                <div class="small quiet">{{ t(each.sent ? 'uploading' : 'waiting') }}</div>
                <Progress :percent="Math.floor(100 * each.sent)" size="small" status="active" />
              </td>
              <td>
                <div class="row actions">
                  <Button v-if="each.error" size="small" @click="retry(each)">{{ t('retry') }}</Button>
                  <Button size="small" @click="dismiss(each)">{{ t(each.error ? 'dismiss' : 'cancel') }}</Button>
                </div>
              </td>
            </tr>
            <tr v-for="{ job, review } in lectures" :key="job.id">
              <td>
                <div class="clipped" :title="job.upload.name">
                  <RouterLink :to="`/jobs/${job.id}`">{{ job.upload.name }}</RouterLink>
                </div>
                <div class="small quiet">
                  {{ languageName(job.options.target_language) }} · {{ length(job) }} · {{ day(job.create_time) }}
                </div>
              </td>
              <td><JobStatus :job /></td>
              <td>
                <span v-if="review?.open_flags" class="flagged"
                  ><FlagFilled aria-hidden="true" /> {{ review.open_flags }}</span
                >
                <span v-else-if="review" class="quiet">0</span>
              </td>
              <td>
                <span v-if="isApproved(review)" class="good"
                  ><CheckCircleFilled aria-hidden="true" /> {{ t('approved') }}</span
                >
                <span v-else-if="review" class="quiet">{{ review.approved_keyframes }} / {{ review.keyframes }}</span>
              </td>
              <td>
                <div class="row actions">
                  <Button v-if="isActive(job)" size="small" @click="act('cancel', job)">{{ t('cancel') }}</Button>
                  <Button
                    v-else-if="job.state === 'failed' || job.state === 'cancelled'"
                    size="small"
                    @click="act('render', job)"
                    >{{ t('retry') }}</Button
                  >
                  <template v-else>
                    <Button size="small" :href="`#/jobs/${job.id}`">{{ t('review') }}</Button>
                    <Button v-if="isRendered(job)" size="small" :href="`#/jobs/${job.id}/result`">{{
                      t('result')
                    }}</Button>
                    <Button v-else size="small" @click="act('render', job)">{{ t('render') }}</Button>
                  </template>
                  <Button
                    v-if="isRendered(job)"
                    size="small"
                    :href="mediaUrl(job, 'output')"
                    download
                    :title="t('download')"
                    :aria-label="t('download')"
                  >
                    <template #icon><DownloadOutlined /></template>
                  </Button>
                  <Popconfirm
                    :title="t('deleteLecture')"
                    :ok-text="t('delete')"
                    :ok-button-props="{ danger: true }"
                    placement="topRight"
                    @confirm="remove(job)"
                  >
                    <Button size="small" type="text" :aria-label="t('delete')"
                      ><template #icon><DeleteOutlined /></template
                    ></Button>
                  </Popconfirm>
                </div>
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <div class="row actions">
        <Button v-if="unrendered.length" :disabled="busy" @click="act('render', ...unrendered.map(({ job }) => job))">{{
          t('renderApproved', { n: unrendered.length })
        }}</Button>
        <Button
          type="primary"
          :disabled="!ready.length"
          :href="ready.length ? `/api/courses/${courseId}/approved` : undefined"
          download
        >
          <DownloadOutlined aria-hidden="true" />{{ t('downloadApproved', { n: ready.length }) }}
        </Button>
      </div>
    </template>
    <OrderDialog v-if="dropped.length" :course-id :files="dropped" @close="dropped = []" />
  </div>
</template>

<style scoped>
.drop {
  position: relative;
  justify-content: center;
  gap: 16px;
  padding: 16px;
  border: 1px dashed #b6bec7;
  border-radius: 8px;
  background: #fff;
  cursor: pointer;
}
.drop:hover,
.drop:focus-within,
.drop.hovering {
  border-color: var(--accent);
  background: var(--accent-pale);
}
.drop input {
  position: absolute;
  width: 1px;
  opacity: 0;
}
.drop .anticon {
  color: var(--accent);
  font-size: 30px;
}
.actions {
  justify-content: flex-end;
}
.flagged {
  color: var(--flag);
}
.good {
  color: var(--good);
}
</style>
