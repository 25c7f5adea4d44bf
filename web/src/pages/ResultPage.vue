<script setup lang="ts">
import { ArrowLeftOutlined, DownloadOutlined, VideoCameraOutlined } from '@ant-design/icons-vue'
import { Alert, Button } from 'ant-design-vue'
import { reactive, useTemplateRef } from 'vue'
import { isActive, isRendered, mediaUrl } from '../api'
import { useLecture } from '../lecture'
import JobStatus from '../parts/JobStatus.vue'
import Pending from '../parts/Pending.vue'
import Trail from '../parts/Trail.vue'
import { useTask } from '../tasks'
import { t } from '../words'

/** Seconds. Seeking for less would make the source stutter. */
const DRIFT = 0.15
const props = defineProps<{ id: string }>()
const { job, steps, error, reload, act } = useLecture(props.id)
const { busy, run } = useTask()
const source = useTemplateRef('source')
const unplayable = reactive({ source: false, output: false })

/** The source follows the translation's player. */
function follow(event: Event) {
  const [leader, follower] = [event.target as HTMLVideoElement, source.value]
  if (!follower) return
  follower.playbackRate = leader.playbackRate
  if (Math.abs(follower.currentTime - leader.currentTime) > (leader.paused ? 0 : DRIFT))
    follower.currentTime = leader.currentTime
  if (leader.paused) follower.pause()
  // A pause that overtakes this rejects it, and is no failure.
  else follower.play().catch(() => undefined)
}
</script>

<template>
  <Pending v-if="!job" :error @retry="reload" />
  <main v-else class="page stack wide">
    <Trail :steps />
    <div class="row">
      <Button :href="`#/jobs/${id}`"><ArrowLeftOutlined aria-hidden="true" />{{ t('review') }}</Button>
      <span class="grow" />
      <JobStatus :job class="status" :class="{ running: job.state === 'running' }" />
      <Button v-if="isActive(job)" :disabled="busy" @click="run(() => act('cancel'))">{{ t('cancel') }}</Button>
      <Button v-else-if="!isRendered(job)" type="primary" :loading="busy" @click="run(() => act('render'))">{{
        t(job.rendered_revision ? 'renderAgain' : 'render')
      }}</Button>
      <Button
        v-if="job.rendered_revision"
        :type="isRendered(job) ? 'primary' : 'default'"
        :href="mediaUrl(job, 'output')"
        download
      >
        <DownloadOutlined aria-hidden="true" />{{ t('download') }}
      </Button>
    </div>
    <Alert
      v-if="job.rendered_revision && !isRendered(job) && !isActive(job)"
      type="warning"
      :message="t('staleWhy')"
      show-icon
    />
    <div class="players" :style="{ '--ratio': job.upload.width / job.upload.height }">
      <figure class="field">
        <span>{{ t('original') }}</span>
        <div v-if="unplayable.source" class="screen vacant">{{ t('cannotPlay') }}</div>
        <video
          v-else-if="job.upload.span"
          ref="source"
          class="screen"
          :src="mediaUrl(job, 'source')"
          :muted="!!job.rendered_revision && !unplayable.output"
          :controls="!job.rendered_revision || unplayable.output"
          @error="unplayable.source = true"
        />
        <img v-else class="screen" :src="mediaUrl(job, 'source')" alt="" @error="unplayable.source = true" />
      </figure>
      <figure class="field">
        <span>{{ t('translated') }}</span>
        <div v-if="!job.rendered_revision" class="screen vacant">
          <VideoCameraOutlined />
          <h2>{{ t(isActive(job) ? 'rendering' : 'notRendered') }}</h2>
          {{ t('notRenderedWhy') }}
        </div>
        <div v-else-if="unplayable.output" class="screen vacant">{{ t('cannotPlay') }}</div>
        <video
          v-else-if="job.upload.span"
          class="screen"
          :src="mediaUrl(job, 'output')"
          controls
          @play="follow"
          @pause="follow"
          @seeking="follow"
          @ratechange="follow"
          @timeupdate="follow"
          @error="unplayable.output = true"
        />
        <img v-else class="screen" :src="mediaUrl(job, 'output')" alt="" @error="unplayable.output = true" />
      </figure>
    </div>
  </main>
</template>

<style scoped>
.wide {
  max-width: 1900px;
}
.status.running {
  width: 240px;
}
.players {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 16px;
}
figure {
  min-width: 0;
  margin: 0;
}
.screen {
  width: 100%;
  max-height: 72vh;
  aspect-ratio: var(--ratio);
  border: 1px solid var(--line);
  border-radius: 6px;
  background: #fff;
  object-fit: contain;
}
.screen.vacant {
  display: flex;
  flex-direction: column;
  align-items: center;
  justify-content: center;
}
</style>
