<script setup lang="ts">
/** Stands in for what is still loading, or could not be loaded. */
import { FileSearchOutlined, WarningOutlined } from '@ant-design/icons-vue'
import { Button, Spin } from 'ant-design-vue'
import { isKind } from '../api'
import { explain } from '../tasks'
import { t } from '../words'

defineProps<{ error: unknown }>()
defineEmits<{ retry: [] }>()
</script>

<template>
  <div v-if="!error" class="vacant"><Spin :delay="300" /></div>
  <div v-else-if="isKind(error, 'NotFoundError')" class="vacant" role="alert">
    <FileSearchOutlined />
    <h2>{{ t('notFound') }}</h2>
    <p>{{ t('notFoundWhy') }}</p>
    <Button href="#/">{{ t('courses') }}</Button>
  </div>
  <div v-else class="vacant" role="alert">
    <WarningOutlined />
    <h2>{{ t('cannotLoad') }}</h2>
    <p>{{ explain(error) }}</p>
    <Button @click="$emit('retry')">{{ t('retry') }}</Button>
  </div>
</template>
