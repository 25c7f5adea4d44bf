<script setup lang="ts">
import {
  AlignCenterOutlined,
  AlignLeftOutlined,
  AlignRightOutlined,
  BoldOutlined,
  ItalicOutlined,
} from '@ant-design/icons-vue'
import { Button, Input, Select } from 'ant-design-vue'
import { computed } from 'vue'
import type { Shapes } from '../api'
import { t } from '../words'

type Look = Shapes['Look']

const KINDS = ['sans', 'serif', 'kai', 'hand', 'mono'] as const
const ALIGNMENTS = { left: AlignLeftOutlined, centre: AlignCenterOutlined, right: AlignRightOutlined }
const SWITCHES = { bold: BoldOutlined, italic: ItalicOutlined }
const props = defineProps<{ look: Look }>()
const emit = defineEmits<{ change: [look: Look] }>()
const set = (change: Partial<Look>) => emit('change', { ...props.look, ...change })
const hex = computed(
  () =>
    `#${Object.values(props.look.colour)
      .map((level) => level.toString(16).padStart(2, '0'))
      .join('')}`,
)
const valueOf = (event: { target: unknown }) => (event.target as HTMLInputElement).value

function setColour(text: string) {
  const level = (at: number) => parseInt(text.slice(at, at + 2), 16)
  set({ colour: { red: level(1), green: level(3), blue: level(5) } })
}
</script>

<template>
  <div class="row">
    <label class="field grow">
      <span>{{ t('font') }}</span>
      <Select
        :value="look.kind"
        :options="KINDS.map((value) => ({ value, label: t(value) }))"
        @change="set({ kind: $event as Look['kind'] })"
      />
    </label>
    <label class="field size">
      <span>{{ t('size') }}</span>
      <Input
        :value="Math.round(look.size) || ''"
        type="number"
        min="6"
        @change="set({ size: Number(valueOf($event)) })"
      />
    </label>
    <label class="field">
      <span>{{ t('colour') }}</span>
      <input type="color" :value="hex" @input="setColour(valueOf($event))" />
    </label>
  </div>
  <div class="row switches">
    <Button
      v-for="(icon, name) in SWITCHES"
      :key="name"
      size="small"
      type="text"
      :aria-pressed="look[name]"
      :title="t(name)"
      :aria-label="t(name)"
      @click="set({ [name]: !look[name] })"
    >
      <template #icon><component :is="icon" /></template>
    </Button>
    <span class="gap" />
    <Button
      v-for="(icon, name) in ALIGNMENTS"
      :key="name"
      size="small"
      type="text"
      :aria-pressed="look.alignment === name"
      :title="t(name)"
      :aria-label="t(name)"
      @click="set({ alignment: name })"
    >
      <template #icon><component :is="icon" /></template>
    </Button>
    <span class="grow" />
    <slot />
  </div>
</template>

<style scoped>
.size {
  width: 76px;
}
[type='color'] {
  width: 48px;
  height: 32px;
  padding: 2px 4px;
  border: 1px solid #d9d9d9;
  border-radius: 6px;
  background: #fff;
  cursor: pointer;
}
.switches {
  gap: 2px;
}
.gap {
  width: 12px;
}
[aria-pressed='true'] {
  background: var(--accent-pale);
  color: var(--accent);
}
</style>
