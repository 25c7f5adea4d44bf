<script setup lang="ts">
import { Alert, Button, Input, InputPassword } from 'ant-design-vue'
import { computed, reactive, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { loadAccount } from '../account'
import { api, must } from '../api'
import Pending from '../parts/Pending.vue'
import { useLoaded, useTask } from '../tasks'
import { t } from '../words'

const props = defineProps<{ mode: string }>()
const [route, router] = [useRoute(), useRouter()]
const { value: welcome, error, reload } = useLoaded(() => must(api.GET('/api/welcome')))
const { busy, failure, run } = useTask({ toast: false })
const form = reactive({ name: '', password: '', again: '', code: '' })
const registering = computed(() => props.mode === 'register' || welcome.value?.first_account)
const needsCode = computed(() => welcome.value?.first_account || !welcome.value?.open_sign_up)
watch(
  () => route.query.code,
  (code) => (form.code = String(code ?? '')),
  { immediate: true },
)
watch(registering, () => (failure.value = ''))

const submit = () =>
  run(async () => {
    const body = { name: form.name.trim(), password: form.password }
    if (registering.value && form.again !== form.password) throw t('passwordsDiffer')
    await must(
      registering.value
        ? api.POST('/api/register', { body: { ...body, code: form.code } })
        : api.POST('/api/login', { body }),
    )
    await loadAccount()
    await router.replace(
      !registering.value && route.query.code ? `/join/${route.query.code}` : String(route.query.next ?? '/'),
    )
  })
</script>

<template>
  <Pending v-if="!welcome" :error @retry="reload" />
  <main v-else class="entry">
    <form class="panel stack" @submit.prevent="submit">
      <div>
        <h1>{{ t(welcome.first_account ? 'firstAccount' : registering ? 'register' : 'logIn') }}</h1>
        <span class="quiet">{{ t(welcome.first_account ? 'firstAccountWhy' : 'tagline') }}</span>
      </div>
      <label v-if="registering" class="field">
        <span>{{ t(needsCode ? 'code' : 'codeOptional') }}</span>
        <Input v-model:value="form.code" name="code" :required="needsCode" autocomplete="one-time-code" />
        <span v-if="!welcome.first_account" class="small quiet">{{ t('codeWhy') }}</span>
      </label>
      <label class="field">
        <span>{{ t('userName') }}</span>
        <Input v-model:value="form.name" name="name" required autocomplete="username" autocapitalize="none" />
      </label>
      <label class="field">
        <span>{{ t('password') }}</span>
        <InputPassword
          v-model:value="form.password"
          name="password"
          required
          :minlength="registering ? 10 : undefined"
          :autocomplete="registering ? 'new-password' : 'current-password'"
        />
        <span v-if="registering" class="small quiet">{{ t('passwordRule') }}</span>
      </label>
      <label v-if="registering" class="field">
        <span>{{ t('passwordAgain') }}</span>
        <InputPassword v-model:value="form.again" name="again" required autocomplete="new-password" />
      </label>
      <Alert v-if="failure" type="error" :message="failure" show-icon />
      <Button type="primary" html-type="submit" size="large" :loading="busy">{{
        t(registering ? 'register' : 'logIn')
      }}</Button>
      <span v-if="!welcome.first_account" class="quiet">
        {{ t(registering ? 'haveAccount' : welcome.open_sign_up ? 'noAccount' : 'haveCode') }}
        <RouterLink :to="{ path: registering ? '/login' : '/register', query: route.query }">{{
          t(registering ? 'logIn' : 'register')
        }}</RouterLink>
      </span>
    </form>
  </main>
</template>

<style scoped>
.entry {
  max-width: 480px;
  margin: 7vh auto 0;
  padding: 0 16px 24px;
}
form {
  padding: 28px;
}
</style>
