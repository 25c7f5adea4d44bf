<script setup lang="ts">
/** A token or a link that is shown once. */
import { Button, Input, message } from 'ant-design-vue'
import { t } from '../words'

const props = defineProps<{ value: string; note: string }>()
/** Browsers offer none on a page that came over plain HTTP from another machine. */
const clipboard = navigator.clipboard as Clipboard | undefined

async function copy() {
  await clipboard?.writeText(props.value)
  message.success(t('copied'))
}
</script>

<template>
  <div class="field secret">
    <span>{{ note }}</span>
    <div class="row">
      <Input :value="value" readonly :aria-label="note" @focus="($event.target as HTMLInputElement).select()" />
      <Button v-if="clipboard" @click="copy">{{ t('copy') }}</Button>
    </div>
  </div>
</template>

<style scoped>
.secret {
  padding: 12px;
  border-radius: 6px;
  background: var(--accent-pale);
}
</style>
