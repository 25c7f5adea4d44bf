<script setup lang="ts">
/** Asks how the dropped files are to be translated. */
import { Alert, Button, Checkbox, Modal, Select, Tag } from 'ant-design-vue'
import { computed, reactive, shallowReactive } from 'vue'
import { account } from '../account'
import { usualTarget } from '../formats'
import FilePicker from '../parts/FilePicker.vue'
import LanguageSelect from '../parts/LanguageSelect.vue'
import { useTask } from '../tasks'
import { enqueue } from '../uploads'
import { t } from '../words'
import { importWording, type Kind } from './wording'

const KINDS = ['memory', 'glossary'] as const
const props = defineProps<{ courseId: string; files: File[] }>()
const emit = defineEmits<{ close: [] }>()
const form = reactive({
  targets: [usualTarget.of(props.courseId) ?? 'zh'],
  source_language: '',
  translator: 'auto',
  atOnce: false,
})
const wording = shallowReactive<Partial<Record<Kind, File>>>({})
const { busy, failure, run } = useTask({ toast: false })
const translators = computed(() =>
  account.value?.translators.map((value) => ({
    value,
    label: value === 'auto' ? t('translatorAuto') : value === 'none' ? t('translatorNone') : value,
  })),
)

const start = () =>
  run(async () => {
    const { atOnce, ...options } = form
    for (const target of form.targets)
      for (const kind of KINDS) if (wording[kind]) await importWording(props.courseId, target, kind, wording[kind])
    usualTarget.set(props.courseId, form.targets[0]!)
    enqueue(props.courseId, props.files, { ...options, painter: 'auto', review: !atOnce })
    emit('close')
  })
</script>

<template>
  <Modal
    open
    :title="t('translateFiles', { n: files.length })"
    :ok-text="t('start')"
    :ok-button-props="{ disabled: !form.targets.length }"
    :confirm-loading="busy"
    :mask-closable="false"
    @ok="start"
    @cancel="emit('close')"
  >
    <div class="stack">
      <div class="quiet clipped">{{ files.map((file) => file.name).join(', ') }}</div>
      <div class="languages">
        <label class="field"
          ><span>{{ t('from') }}</span
          ><LanguageSelect v-model="form.source_language" detect
        /></label>
        <label class="field"
          ><span>{{ t('into') }}</span
          ><LanguageSelect v-model="form.targets"
        /></label>
      </div>
      <label class="field"
        ><span>{{ t('translator') }}</span
        ><Select v-model:value="form.translator" :options="translators"
      /></label>
      <div class="field">
        <span>{{ t('wordingWhy') }}</span>
        <div class="row files">
          <FilePicker v-for="kind in KINDS" :key="kind" v-slot="{ choose }" @pick="wording[kind] = $event">
            <Tag v-if="wording[kind]" closable @close="delete wording[kind]"
              >{{ t(kind) }}: {{ wording[kind].name }}</Tag
            >
            <Button v-else size="small" @click="choose">{{
              t(kind === 'memory' ? 'addMemoryFile' : 'addGlossaryFile')
            }}</Button>
          </FilePicker>
        </div>
      </div>
      <Checkbox v-model:checked="form.atOnce">{{ t('renderAtOnce') }}</Checkbox>
      <Alert v-if="failure" type="error" :message="failure" show-icon />
    </div>
  </Modal>
</template>

<style scoped>
.languages {
  display: grid;
  grid-template-columns: 2fr 3fr;
  gap: 12px;
}
.files {
  flex-wrap: wrap;
}
</style>
