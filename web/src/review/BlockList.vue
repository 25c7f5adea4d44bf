<script setup lang="ts">
import { FlagFilled } from '@ant-design/icons-vue'
import { Tag } from 'ant-design-vue'
import { useTemplateRef, watch } from 'vue'
import { t } from '../words'
import { parts } from './markup'
import type { Review } from './review'

const { review } = defineProps<{ review: Review }>()
const list = useTemplateRef('list')
watch(
  () => review.trackId,
  () => list.value?.querySelector('.chosen')?.scrollIntoView({ block: 'nearest' }),
  { flush: 'post' },
)
</script>

<template>
  <div ref="list" class="panel blocks">
    <table v-if="review.view?.blocks.length" class="list">
      <tbody>
        <tr
          v-for="block in review.view.blocks"
          :key="block.track_id"
          :class="{ chosen: block.track_id === review.trackId }"
          @click="review.trackId = block.track_id"
        >
          <td>{{ block.source }}</td>
          <td>
            <div class="row">
              <span
                v-if="block.translation && block.translation !== block.source"
                class="grow"
                :lang="review.job.options.target_language"
                ><component
                  :is="part.stressed ? 'mark' : 'span'"
                  v-for="(part, at) in parts(block.translation)"
                  :key="at"
                  >{{ part.text }}</component
                ></span
              >
              <span v-else class="grow quiet">{{ t('keptOriginal') }}</span>
              <Tag v-if="review.corrections.has(block.track_id)" color="blue">{{ t('unsaved') }}</Tag>
              <span v-if="block.doubts[0]" class="small flagged"
                ><FlagFilled aria-hidden="true" /> {{ t(block.doubts[0].kind) }}</span
              >
            </div>
          </td>
        </tr>
      </tbody>
    </table>
    <div v-else class="vacant">{{ t('noBlocks') }}</div>
  </div>
</template>

<style scoped>
.blocks {
  min-height: 0;
  padding: 0;
  overflow: auto;
}
table.list td {
  padding: 6px 12px;
}
table.list tr:first-child td {
  border-top: 0;
}
tr {
  cursor: pointer;
}
tr:hover {
  background: #fafbfc;
}
tr.chosen {
  background: var(--accent-pale);
}
.flagged {
  color: var(--flag);
  white-space: nowrap;
}
</style>
