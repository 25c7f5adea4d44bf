<script setup lang="ts">
/** Lets its content open the browser's chooser, for one file of translations. */
import { useTemplateRef } from 'vue'

const SUFFIXES = '.csv,.tsv,.txt,.xlsx,.tmx,.xlf,.xliff,.sdlxliff,.mqxliff,.mxliff'
const emit = defineEmits<{ pick: [file: File] }>()
const input = useTemplateRef('input')

function picked() {
  const file = input.value!.files?.[0]
  // Or choosing the same file again, once it is mended, would do nothing.
  input.value!.value = ''
  if (file) emit('pick', file)
}
</script>

<template>
  <input ref="input" type="file" hidden :accept="SUFFIXES" @change="picked" />
  <slot :choose="() => input?.click()" />
</template>
