<script setup lang="ts">
import { api, must, ofCourse } from '../api'
import CourseSettings from '../course/CourseSettings.vue'
import Lectures from '../course/Lectures.vue'
import Pairs from '../course/Pairs.vue'
import Pending from '../parts/Pending.vue'
import Trail from '../parts/Trail.vue'
import { useLoaded } from '../tasks'
import { t } from '../words'

const TABS = ['', 'memory', 'glossary', 'settings'] as const
const props = defineProps<{ id: string; tab?: string }>()
const { value: course, error, reload } = useLoaded(() => must(api.GET('/api/courses/{course_id}', ofCourse(props.id))))
</script>

<template>
  <Pending v-if="!course" :error @retry="reload" />
  <main v-else class="page stack">
    <Trail :steps="[{ name: course.name }]" />
    <h1>{{ course.name }}</h1>
    <nav class="row tabs">
      <RouterLink
        v-for="each in TABS"
        :key="each"
        :to="`/courses/${id}/${each}`"
        :class="{ open: each === (tab ?? '') }"
        >{{ t(each || 'lectures') }}</RouterLink
      >
    </nav>
    <Pairs v-if="tab === 'memory' || tab === 'glossary'" :key="tab" :course-id="id" :kind="tab" />
    <CourseSettings v-else-if="tab" :course @changed="reload" />
    <Lectures v-else :course-id="id" />
  </main>
</template>

<style scoped>
.tabs {
  gap: 28px;
  margin-top: -8px;
  border-bottom: 1px solid var(--line);
}
.tabs a {
  margin-bottom: -1px;
  padding: 8px 0;
  border-bottom: 2px solid transparent;
  color: var(--ink);
}
.tabs a.open {
  border-color: var(--accent);
  color: var(--accent);
}
</style>
