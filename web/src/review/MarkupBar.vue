<script setup lang="ts">
/** A button for each emphasis and object of the source, which puts it at the translation's selection. */
import { Button } from 'ant-design-vue'
import type { Block } from '../api'
import { t } from '../words'
import { emphasised, placeholder, withObject } from './markup'

const { block, text } = defineProps<{ block: Block; text: string }>()
const emit = defineEmits<{ change: [text: string] }>()

function apply(edit: typeof emphasised, number: number) {
  const field = document.getElementById('translation') as HTMLTextAreaElement
  emit('change', edit(text, number, field.selectionStart, field.selectionEnd))
  field.focus()
}
</script>

<template>
  <div class="row markup">
    <Button
      v-for="(words, at) in block.emphasised"
      :key="`e${at}`"
      size="small"
      :title="t('emphasise')"
      @click="apply(emphasised, at + 1)"
    >
      <span
        ><span class="quiet">&lt;{{ at + 1 }}&gt;</span> <mark>{{ words }}</mark></span
      >
    </Button>
    <Button
      v-for="(words, at) in block.objects"
      :key="`o${at}`"
      size="small"
      :title="t('placeObject')"
      @click="apply(withObject, at + 1)"
    >
      <span
        ><span class="quiet">{{ placeholder(at + 1) }}</span> {{ words === placeholder(at + 1) ? '' : words }}</span
      >
    </Button>
    <span class="small quiet">{{ t('markupHint') }}</span>
  </div>
</template>

<style scoped>
.markup {
  flex-wrap: wrap;
  gap: 4px;
}
button {
  max-width: 100%;
  overflow: hidden;
  text-overflow: ellipsis;
}
</style>
