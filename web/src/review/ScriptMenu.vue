<script setup lang="ts">
/** Sends the script to an outside translator, and takes it back. */
import { DownOutlined } from '@ant-design/icons-vue'
import { Button, Dropdown, Menu, MenuDivider, MenuItem, message, Modal } from 'ant-design-vue'
import { shallowRef } from 'vue'
import type { Shapes } from '../api'
import FilePicker from '../parts/FilePicker.vue'
import { t } from '../words'
import type { Review } from './review'

const FORMATS = { xlf: 'XLIFF', csv: 'CSV', xlsx: 'Excel' }
const { review } = defineProps<{ review: Review }>()
const partial = shallowRef<Shapes['ImportScriptResponse']>()
const take = (file: File) =>
  review.run(async () => {
    const answer = await review.importScript(file)
    if (answer.unmatched.length) partial.value = answer
    else message.success(t('imported', { n: answer.changed }))
  })
</script>

<template>
  <FilePicker v-slot="{ choose }" @pick="take">
    <Dropdown trigger="click">
      <Button>{{ t('script') }}<DownOutlined aria-hidden="true" /></Button>
      <template #overlay>
        <Menu>
          <MenuItem v-for="(format, suffix) in FORMATS" :key="suffix">
            <a :href="`/api/jobs/${review.job.id}/script?suffix=${suffix}`" download>{{ t('exportAs', { format }) }}</a>
          </MenuItem>
          <MenuDivider />
          <MenuItem key="import" @click="choose">{{ t('importScript') }}</MenuItem>
          <MenuItem key="memory" @click="review.applyMemory">{{ t('applyMemory') }}</MenuItem>
        </Menu>
      </template>
    </Dropdown>
  </FilePicker>
  <Modal
    v-if="partial"
    open
    :title="t('imported', { n: partial.changed })"
    :footer="null"
    @cancel="partial = undefined"
  >
    <p>{{ t('unmatched', { n: partial.unmatched.length }) }}</p>
    <ul>
      <li v-for="source in partial.unmatched" :key="source">{{ source }}</li>
    </ul>
  </Modal>
</template>

<style scoped>
ul {
  max-height: 50vh;
  padding-left: 20px;
  overflow: auto;
}
</style>
