<script setup lang="ts">
/** Where the page stands, shown in the top bar and as the tab's title. */
import { onUnmounted, watchEffect } from 'vue'

const props = defineProps<{ steps: { name: string; to?: string }[] }>()
const PRODUCT = 'Knowledge Translator'
watchEffect(() => (document.title = `${props.steps.at(-1)?.name} · ${PRODUCT}`), { flush: 'post' })
onUnmounted(() => (document.title = PRODUCT))
</script>

<template>
  <Teleport defer to="#trail">
    <template v-for="(step, at) in steps" :key="at">
      <span class="quiet" aria-hidden="true">/</span>
      <RouterLink v-if="step.to" :to="step.to" class="clipped">{{ step.name }}</RouterLink>
      <span v-else class="clipped">{{ step.name }}</span>
    </template>
  </Teleport>
</template>
