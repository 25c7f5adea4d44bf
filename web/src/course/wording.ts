import { api, asFile, must } from '../api'

export type Kind = 'memory' | 'glossary'

/** Gives the number of pairs that the file held. */
export async function importWording(course_id: string, language: string, kind: Kind, file: File): Promise<number> {
  const params = { path: { course_id, language, kind }, query: { name: file.name } }
  return (await must(api.POST('/api/courses/{course_id}/wording/{language}/{kind}/file', { params, ...asFile(file) })))
    .pairs
}
