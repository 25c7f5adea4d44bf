<script setup lang="ts">
/** The review of a lecture that has a script. */
import {
  EyeInvisibleOutlined,
  FileSearchOutlined,
  FlagFilled,
  FontSizeOutlined,
  LeftOutlined,
  QuestionCircleOutlined,
  RightOutlined,
  UndoOutlined,
} from '@ant-design/icons-vue'
import { Alert, Button, Input, Modal, Popover, RadioButton, RadioGroup } from 'ant-design-vue'
import { computed, onMounted, onUnmounted, reactive, ref, watch } from 'vue'
import { onBeforeRouteLeave, useRoute, useRouter } from 'vue-router'
import { type Box, isActive, type Job } from '../api'
import Pending from '../parts/Pending.vue'
import { useTask } from '../tasks'
import { t } from '../words'
import BlockEditor from './BlockEditor.vue'
import BlockList from './BlockList.vue'
import KeyframeStrip from './KeyframeStrip.vue'
import { KEYS, useKeys } from './keys'
import Pictures from './Pictures.vue'
import { useReview } from './review'
import ScriptMenu from './ScriptMenu.vue'
import Verdict from './Verdict.vue'

const props = defineProps<{ job: Job; render: () => Promise<void> }>()
const [route, router] = [useRoute(), useRouter()]
const review = useReview(props.job)
const layout = ref(localStorage.getItem('layout') ?? 'sideBySide')
const tool = ref<'missed' | 'ignore'>()
const missed = reactive({ box: undefined as Box | undefined, source: '', ...useTask({ toast: false }) })
/** Other pictures wait for the open keyframe's, since a browser has only six connections. */
const hasShown = ref(false)
const flags = computed(() => review.outline?.review.open_flags ?? 0)
const needsRender = computed(() => !isActive(props.job) && props.job.rendered_revision !== review.outline?.revision)

void review.refresh(route.query.time === undefined ? undefined : Number(route.query.time))
useKeys(review, () => (tool.value = undefined))
watch(layout, () => localStorage.setItem('layout', layout.value))
// The address names the keyframe, so that it can be sent to a colleague.
watch(
  () => review.view?.time,
  (time) => router.replace({ query: { time } }),
)
watch(
  () => route.query.time,
  (time) => time && Number(time) !== review.view?.time && review.refresh(Number(time)),
)
watch(
  () => props.job.revision,
  (revision) => revision > (review.outline?.revision ?? revision) && review.refresh(),
)

const warn = (event: Event) => review.corrections.size && event.preventDefault()
onMounted(() => addEventListener('beforeunload', warn))
onUnmounted(() => removeEventListener('beforeunload', warn))
onBeforeRouteLeave(() => !review.corrections.size || confirm(t('leaveUnsaved')))

function toggle(wanted: typeof tool.value) {
  tool.value = tool.value === wanted ? undefined : wanted
}

function shown() {
  hasShown.value = true
  review.preload()
}

function drawn(box: Box) {
  if (tool.value === 'ignore') void review.ignore(box)
  else Object.assign(missed, { box, source: '', failure: '' })
  tool.value = undefined
}

const addMissed = () =>
  missed.run(() => review.addBlock(missed.box!, missed.source).then(() => (missed.box = undefined)))
const showResult = () =>
  review.run(async () => {
    if (needsRender.value && review.corrections.size) throw t('saveFirst')
    if (needsRender.value) await props.render()
    await router.push(`/jobs/${props.job.id}/result`)
  })
</script>

<template>
  <Pending v-if="!review.outline" :error="review.error" @retry="review.refresh()" />
  <div v-else-if="!review.keyframes.length" class="vacant">
    <FileSearchOutlined />
    <h2>{{ t('noText') }}</h2>
    {{ t('noTextWhy') }}
  </div>
  <main v-else class="desk">
    <div class="row tools">
      <Button :disabled="review.index <= 0" @click="review.stepKeyframe(-1)"
        ><LeftOutlined aria-hidden="true" />{{ t('previous') }}</Button
      >
      <span class="place" role="status" :title="t('keyframes')"
        >{{ review.index + 1 }} / {{ review.keyframes.length }}</span
      >
      <Button :disabled="review.index >= review.keyframes.length - 1" @click="review.stepKeyframe(1)"
        >{{ t('next') }}<RightOutlined aria-hidden="true"
      /></Button>
      <Button :disabled="!flags" @click="review.stepFlag(1)"
        ><FlagFilled aria-hidden="true" :class="{ flagged: flags }" />{{
          flags ? t('nextFlag', { n: flags }) : t('noFlags')
        }}</Button
      >
      <span class="grow" />
      <RadioGroup v-model:value="layout" @change="($event.nativeEvent.target as HTMLElement).blur()">
        <RadioButton value="sideBySide">{{ t('sideBySide') }}</RadioButton>
        <RadioButton value="slider">{{ t('slider') }}</RadioButton>
      </RadioGroup>
      <Button :type="tool === 'missed' ? 'primary' : 'default'" @click="toggle('missed')"
        ><FontSizeOutlined aria-hidden="true" />{{ t('missedText') }}</Button
      >
      <Button :type="tool === 'ignore' ? 'primary' : 'default'" @click="toggle('ignore')"
        ><EyeInvisibleOutlined aria-hidden="true" />{{ t('ignoreRegion') }}</Button
      >
      <span class="grow" />
      <Button :disabled="!review.outline.can_undo" @click="review.undo"
        ><UndoOutlined aria-hidden="true" />{{ t('undo') }}</Button
      >
      <ScriptMenu :review />
      <Popover :title="t('keys')" trigger="click" placement="bottomRight">
        <Button type="text" :title="t('keys')" :aria-label="t('keys')"
          ><template #icon><QuestionCircleOutlined /></template
        ></Button>
        <template #content>
          <div v-for="[keys, word] in KEYS" :key="word" class="row key">
            <span class="row"
              ><kbd v-for="key in keys" :key>{{ key }}</kbd></span
            >{{ t(word) }}
          </div>
        </template>
      </Popover>
      <Button type="primary" @click="showResult">{{
        t(!needsRender ? 'result' : job.rendered_revision ? 'renderAgain' : 'render')
      }}</Button>
    </div>
    <section class="work">
      <div class="stage">
        <span v-if="tool" class="hint" role="status">{{ t(`${tool}Hint`) }}</span>
        <Pending v-if="review.error || !review.view" :error="review.error" @retry="review.refresh()" />
        <template v-else>
          <Pictures :review :slider="layout === 'slider'" :drawing="!!tool" @drawn="drawn" @shown="shown" />
          <BlockList v-if="layout !== 'slider'" :review />
        </template>
      </div>
      <KeyframeStrip :review :thumbnails="hasShown || !!review.error" />
    </section>
    <aside>
      <div class="inspector">
        <BlockEditor
          v-if="review.block && review.correction"
          :review
          :block="review.block"
          :correction="review.correction"
        />
        <div v-else-if="review.view" class="vacant">{{ t('noBlocks') }}</div>
      </div>
      <Verdict :review />
    </aside>
    <Modal
      v-if="missed.box"
      open
      :title="t('missedText')"
      :ok-text="t('add')"
      :confirm-loading="missed.busy"
      @ok="addMissed"
      @cancel="missed.box = undefined"
    >
      <form class="stack" @submit.prevent="addMissed">
        <label class="field"
          ><span>{{ t('source') }}</span
          ><Input v-model:value="missed.source" :placeholder="t('missedWhy')"
        /></label>
        <Alert v-if="missed.failure" type="error" :message="missed.failure" show-icon />
      </form>
    </Modal>
  </main>
</template>

<style scoped>
.desk {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) 344px;
  height: calc(100vh - var(--bar));
  min-width: 900px;
}
.tools {
  grid-column: 1 / 3;
  flex-wrap: wrap;
  padding: 8px 16px;
  border-bottom: 1px solid var(--line);
  background: #fff;
}
.place {
  min-width: 56px;
  font-variant-numeric: tabular-nums;
  text-align: center;
}
.flagged {
  color: var(--flag);
}
.work,
aside {
  display: flex;
  flex-direction: column;
}
.stage {
  position: relative;
  display: flex;
  flex: 1;
  flex-direction: column;
  gap: 12px;
  padding: 10px 16px 12px;
  container-type: size;
}
.hint {
  position: absolute;
  top: 4px;
  left: 50%;
  z-index: 4;
  padding: 1px 12px;
  border-radius: 12px;
  background: var(--ink);
  color: #fff;
  font-size: 13px;
  white-space: nowrap;
  transform: translateX(-50%);
}
aside {
  border-left: 1px solid var(--line);
  background: #fff;
}
.inspector {
  flex: 1;
  min-height: 0;
  padding: 12px 16px;
  overflow: auto;
}
.key {
  padding: 3px 0;
}
.key > span {
  width: 96px;
  gap: 4px;
}
</style>
