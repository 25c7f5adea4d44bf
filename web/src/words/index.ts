/** The interface's words. A word that one language lacks is a type error. */
import { ref, watchEffect } from 'vue'
import { en } from './en'
import { zh } from './zh'

export type Word = keyof typeof en
export const words = en

const preferred = localStorage.getItem('language') ?? navigator.language
export const language = ref<'en' | 'zh'>(preferred.startsWith('zh') ? 'zh' : 'en')

watchEffect(() => {
  localStorage.setItem('language', language.value)
  document.documentElement.lang = language.value
})

/** `{name}` takes a value. Of `one|many`, the value `n` chooses. */
export function t(word: Word, values: Record<string, string | number> = {}): string {
  const forms = { en, zh }[language.value][word].split('|')
  return (values.n === 1 ? forms[0]! : forms.at(-1)!).replace(/\{(\w+)\}/g, (_, name: string) => String(values[name]))
}
