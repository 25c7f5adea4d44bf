<script setup lang="ts">
/** Approving the open keyframe. */
import { Button, Checkbox, Popconfirm, Progress } from 'ant-design-vue'
import { computed } from 'vue'
import { t } from '../words'
import type { Review } from './review'

const { review } = defineProps<{ review: Review }>()
const keyframe = computed(() => review.keyframes.find((each) => each.time === review.view?.time))
const totals = computed(() => ({ at: review.keyframes.length - review.unapproved.length, n: review.keyframes.length }))
</script>

<template>
  <div class="verdict">
    <div class="row">
      <Checkbox
        :checked="keyframe?.picture_approved"
        :disabled="!review.view?.blocks.length"
        @update:checked="review.mark({ picture: $event })"
        >{{ t('pictureApproved') }}</Checkbox
      >
      <Checkbox
        :checked="keyframe?.wording_approved"
        :disabled="!review.view?.blocks.length"
        @update:checked="review.mark({ wording: $event })"
        >{{ t('wordingApproved') }}</Checkbox
      >
    </div>
    <div v-if="review.unapproved.length" class="row">
      <Button class="grow" type="primary" ghost @click="review.approveAndGoOn">{{ t('approveNext') }}</Button>
      <Popconfirm
        :title="t('approveAllAsk', { n: review.unapproved.length })"
        placement="topRight"
        @confirm="review.approveAll"
      >
        <Button>{{ t('approveAll') }}</Button>
      </Popconfirm>
    </div>
    <div class="row">
      <Progress
        class="grow"
        :percent="(100 * totals.at) / totals.n"
        size="small"
        :show-info="false"
        style="margin: 0"
      />
      <span class="small quiet">{{ t('approvedOf', totals) }}</span>
    </div>
  </div>
</template>

<style scoped>
.verdict {
  display: flex;
  flex-direction: column;
  justify-content: center;
  gap: 6px;
  height: 112px;
  padding: 0 16px;
  border-top: 1px solid var(--line);
  white-space: nowrap;
}
</style>
