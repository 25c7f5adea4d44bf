<script setup lang="ts">
import { Select } from 'ant-design-vue'
import { computed } from 'vue'
import { languageName, LANGUAGES } from '../formats'
import { t } from '../words'

const props = defineProps<{ detect?: boolean }>()
const chosen = defineModel<string | string[]>({ required: true })
const options = computed(() => [
  ...(props.detect ? [{ value: '', label: t('detect') }] : []),
  ...[...new Set([...LANGUAGES, chosen.value].flat())]
    .filter(Boolean)
    .map((value) => ({ value, label: languageName(value) })),
])
</script>

<template>
  <Select
    v-model:value="chosen"
    :mode="Array.isArray(chosen) ? 'multiple' : undefined"
    :options="options"
    show-search
    option-filter-prop="label"
  />
</template>
