<script setup lang="ts">
import { DownOutlined, FlagFilled, UpOutlined } from '@ant-design/icons-vue'
import { Button, Checkbox, Tag, Textarea } from 'ant-design-vue'
import { computed } from 'vue'
import type { Block } from '../api'
import { t } from '../words'
import { NO_BOX } from './boxes'
import { type Correction, isChanged } from './corrections'
import LookEditor from './LookEditor.vue'
import MarkupBar from './MarkupBar.vue'
import type { Review } from './review'

const ORIGINS = { none: 'originNone', memory: 'originMemory', model: 'originModel', editor: 'originEditor' } as const
const ROWS = { minRows: 2, maxRows: 5 }
/** Safari gives only this key code to the Enter that ends an input method's composition. */
const COMPOSING = 229
const { review, block, correction } = defineProps<{ review: Review; block: Block; correction: Correction }>()
const changed = computed(() => isChanged(correction))
const overtaken = computed(() => correction.base.version !== block.version)
const drawn = computed(() => !!block.translation && block.translation !== block.source)
const discard = () => review.corrections.delete(block.track_id)

function saveOnEnter(event: KeyboardEvent) {
  const breaksLine = event.shiftKey && (event.target as HTMLElement).id === 'translation'
  if (breaksLine || event.isComposing || event.keyCode === COMPOSING) return
  event.preventDefault()
  void review.save()
}
</script>

<template>
  <form class="editor" @submit.prevent="review.save()">
    <div class="row">
      <strong>{{ t('blockOf', { at: review.view!.blocks.indexOf(block) + 1, n: review.view!.blocks.length }) }}</strong>
      <span class="grow"
        ><Tag :color="block.origin === 'editor' ? 'green' : 'default'">{{
          t(block.role === 'verbatim' ? 'verbatim' : ORIGINS[block.origin])
        }}</Tag></span
      >
      <Button size="small" :title="t('previousBlock')" :aria-label="t('previousBlock')" @click="review.stepBlock(-1)"
        ><template #icon><UpOutlined /></template
      ></Button>
      <Button size="small" :title="t('nextBlock')" :aria-label="t('nextBlock')" @click="review.stepBlock(1)"
        ><template #icon><DownOutlined /></template
      ></Button>
    </div>
    <div v-if="overtaken" class="notice" role="alert">
      <strong>{{ t('conflict') }}</strong>
      <div class="small quiet">{{ t('conflictTheirs') }}</div>
      <div v-if="block.source !== correction.base.source">{{ block.source }}</div>
      <div>{{ block.translation }}</div>
      <div class="row choices">
        <Button size="small" type="primary" @click="review.save({ version: block.version })">{{
          t('saveMine')
        }}</Button>
        <Button size="small" @click="discard">{{ t('takeTheirs') }}</Button>
      </div>
    </div>
    <div v-for="(doubt, at) in block.doubts" :key="at" class="notice">
      <FlagFilled aria-hidden="true" /> {{ t(doubt.kind) }}
      <div class="small quiet" lang="en">{{ doubt.detail }}</div>
    </div>
    <label class="field">
      <span>{{ t('source') }}</span>
      <Textarea
        id="source"
        :value="correction.source"
        :auto-size="{ ...ROWS, minRows: 1 }"
        @update:value="review.correct({ source: $event })"
        @keydown.enter="saveOnEnter"
      />
      <span v-if="correction.source !== correction.base.source" class="small quiet">{{ t('retranslates') }}</span>
    </label>
    <label class="field">
      <span>{{ t('translation') }}</span>
      <Textarea
        id="translation"
        :value="correction.translation"
        :lang="review.job.options.target_language"
        :auto-size="ROWS"
        :placeholder="t('keptOriginal')"
        @update:value="review.correct({ translation: $event })"
        @keydown.enter="saveOnEnter"
      />
    </label>
    <MarkupBar :block :text="correction.translation" @change="review.correct({ translation: $event })" />
    <Checkbox
      v-if="block.twins"
      :checked="correction.everywhere"
      @update:checked="review.correct({ everywhere: $event })"
      >{{ t('everywhere', { n: block.twins }) }}</Checkbox
    >
    <div class="row buttons">
      <Button
        type="primary"
        html-type="submit"
        :disabled="!changed || overtaken"
        :loading="review.busy && changed ? { delay: 400 } : false"
        >{{ t('save') }}</Button
      >
      <Button v-if="changed" type="text" @click="discard">{{ t('discard') }}</Button>
      <span class="grow" />
      <Button :disabled="overtaken || (!drawn && !block.doubts.length)" @click="review.save({ translation: '' })">{{
        t('keepOriginal')
      }}</Button>
    </div>
    <template v-if="correction.look">
      <LookEditor :look="correction.look" @change="review.correct({ look: $event })">
        <Button v-if="block.frame" size="small" type="link" @click="review.save({ frame: NO_BOX })">{{
          t('autoPlace')
        }}</Button>
      </LookEditor>
      <span v-if="drawn" class="small quiet">{{ t('frameHint') }}</span>
    </template>
  </form>
</template>

<style scoped>
.editor {
  display: flex;
  flex-direction: column;
  gap: 10px;
}
.notice {
  padding: 6px 10px;
  border-radius: 6px;
  background: var(--flag-pale);
  overflow-wrap: anywhere;
}
.notice > .anticon {
  color: var(--flag);
}
.buttons {
  flex-wrap: wrap;
  gap: 4px;
}
.buttons > button {
  padding-inline: 12px;
}
.choices {
  margin: 6px 0 2px;
}
</style>
