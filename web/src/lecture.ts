/** A job and its course, kept up to date, for the pages that show one lecture. */
import { computed } from 'vue'
import { api, type Course, isActive, must, ofCourse, ofJob } from './api'
import { languageName } from './formats'
import { useLoaded } from './tasks'

export function useLecture(id: string) {
  let course: Course | undefined
  const { value, error, reload } = useLoaded(
    async () => {
      const job = await must(api.GET('/api/jobs/{job_id}', ofJob(id)))
      course ??= await must(api.GET('/api/courses/{course_id}', ofCourse(job.course_id)))
      return { job, course }
    },
    ({ job }) => isActive(job),
  )
  const job = computed(() => value.value?.job)
  const steps = computed(() =>
    value.value
      ? [
          { name: value.value.course.name, to: `/courses/${value.value.course.id}` },
          { name: `${value.value.job.upload.name} → ${languageName(value.value.job.options.target_language)}` },
        ]
      : [],
  )
  async function act(verb: 'render' | 'cancel'): Promise<void> {
    await must(api.POST(`/api/jobs/{job_id}/${verb}`, ofJob(id)))
    await reload()
  }
  return { job, steps, error, reload, act }
}
