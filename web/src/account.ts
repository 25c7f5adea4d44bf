/** Who is logged in. */
import { ref } from 'vue'
import { api, isKind, must, type Shapes } from './api'

export const account = ref<Shapes['DescribeResponse']>()
/** The login ended under an open page. It stays open, so that nothing typed into it is lost. */
export const lapsed = ref(false)

export async function loadAccount(): Promise<void> {
  try {
    account.value = await must(api.GET('/api/me'))
    lapsed.value = false
  } catch (error) {
    if (!isKind(error, 'CredentialsError')) throw error
    account.value = undefined
  }
}

/** Loading the page anew leaves nothing of the last user in memory. */
export function startOver(hash = '#/login'): void {
  location.hash = hash
  location.reload()
}

api.use({
  onResponse({ response, schemaPath }) {
    if (response.status === 401 && account.value && schemaPath !== '/api/login') lapsed.value = true
  },
})
