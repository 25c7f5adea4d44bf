<script setup lang="ts">
import { Alert, Button, Input, InputPassword, message, Modal, Select } from 'ant-design-vue'
import { computed, reactive, ref } from 'vue'
import { account, startOver } from '../account'
import { api, must } from '../api'
import { day } from '../formats'
import Invitation from '../parts/Invitation.vue'
import Pending from '../parts/Pending.vue'
import Secret from '../parts/Secret.vue'
import Trail from '../parts/Trail.vue'
import { useLoaded, useTask } from '../tasks'
import { t } from '../words'

const LOGIN_LABEL = 'browser login'
const { value: tokens, error, reload } = useLoaded(() => must(api.GET('/api/tokens')))
const { busy, run } = useTask()
const deletion = reactive({ open: false, password: '', ...useTask({ toast: false }) })
const passwords = reactive({ current: '', wanted: '', again: '' })
const token = reactive({ label: '', days: 90 })
const secret = ref('')
const lives = computed(() => [30, 90, 365, 0].map((n) => ({ value: n, label: n ? t('days', { n }) : t('never') })))

const changePassword = () =>
  run(async () => {
    if (passwords.wanted !== passwords.again) throw t('passwordsDiffer')
    await must(api.PUT('/api/me/password', { body: { password: passwords.current, new_password: passwords.wanted } }))
    Object.assign(passwords, { current: '', wanted: '', again: '' })
    message.success(t('passwordChanged'))
    await reload()
  })
const createToken = () =>
  run(async () => {
    secret.value = (
      await must(api.POST('/api/tokens', { body: { label: token.label, days: token.days || null } }))
    ).secret
    token.label = ''
    await reload()
  })
const revoke = (token_id: string) =>
  run(async () => {
    await must(api.DELETE('/api/tokens/{token_id}', { params: { path: { token_id } } }))
    secret.value = ''
    await reload()
  })
const deleteAccount = () =>
  deletion.run(async () => {
    await must(api.POST('/api/me/deletion', { body: { password: deletion.password } }))
    startOver()
  })
</script>

<template>
  <main class="page stack narrow">
    <Trail :steps="[{ name: t('account') }]" />
    <h1>{{ t('account') }}</h1>
    <form class="panel stack" @submit.prevent="changePassword">
      <div>
        <h2>{{ t('changePassword') }}</h2>
        <span class="quiet">{{ t('passwordRule') }} {{ t('changePasswordWhy') }}</span>
      </div>
      <div class="row">
        <InputPassword
          v-model:value="passwords.current"
          required
          :placeholder="t('currentPassword')"
          :aria-label="t('currentPassword')"
          autocomplete="current-password"
        />
        <InputPassword
          v-model:value="passwords.wanted"
          required
          minlength="10"
          :placeholder="t('newPassword')"
          :aria-label="t('newPassword')"
          autocomplete="new-password"
        />
        <InputPassword
          v-model:value="passwords.again"
          required
          :placeholder="t('passwordAgain')"
          :aria-label="t('passwordAgain')"
          autocomplete="new-password"
        />
        <Button html-type="submit" :disabled="busy">{{ t('changePassword') }}</Button>
      </div>
    </form>
    <section class="panel stack">
      <div>
        <h2>{{ t('tokens') }}</h2>
        <span class="quiet">{{ t('tokensWhy') }}</span> <a href="/api/docs" target="_blank">{{ t('apiDocs') }}</a>
      </div>
      <form class="row" @submit.prevent="createToken">
        <Input
          v-model:value="token.label"
          required
          :maxlength="255"
          :placeholder="t('tokenLabel')"
          :aria-label="t('tokenLabel')"
        />
        <Select v-model:value="token.days" :options="lives" :aria-label="t('expires')" style="flex: 0 0 120px" />
        <Button html-type="submit" :disabled="busy">{{ t('createToken') }}</Button>
      </form>
      <Secret v-if="secret" :value="secret" :note="t('tokenOnce')" />
      <Pending v-if="!tokens" :error @retry="reload" />
      <table v-else class="list">
        <thead>
          <tr>
            <th width="40%">{{ t('name') }}</th>
            <th>{{ t('created') }}</th>
            <th>{{ t('expires') }}</th>
            <th />
          </tr>
        </thead>
        <tbody>
          <tr v-for="each in tokens" :key="each.id">
            <td>{{ each.label === LOGIN_LABEL ? t('browserLogin') : each.label || each.id }}</td>
            <td>{{ day(each.create_time) }}</td>
            <td>{{ each.expire_time ? day(each.expire_time) : t('never') }}</td>
            <td class="end">
              <Button size="small" @click="revoke(each.id)">{{ t('revoke') }}</Button>
            </td>
          </tr>
        </tbody>
      </table>
    </section>
    <section v-if="account?.user.admin" class="panel stack">
      <Invitation course-id="">
        <div class="grow">
          <h2>{{ t('inviteToServer') }}</h2>
          <span class="quiet">{{ t('inviteToServerWhy') }}</span>
        </div>
      </Invitation>
    </section>
    <section class="panel row">
      <div class="grow">
        <h2>{{ t('deleteData') }}</h2>
        <span class="quiet">{{ t('deleteDataWhy') }}</span>
      </div>
      <Button danger @click="deletion.open = true">{{ t('deleteData') }}</Button>
    </section>
    <Modal
      v-model:open="deletion.open"
      :title="t('deleteData')"
      :ok-text="t('delete')"
      :ok-button-props="{ danger: true, disabled: !deletion.password }"
      :confirm-loading="deletion.busy"
      @ok="deleteAccount"
    >
      <div class="stack">
        <span>{{ t('deleteDataWhy') }}</span>
        <InputPassword
          v-model:value="deletion.password"
          :placeholder="t('password')"
          :aria-label="t('password')"
          autocomplete="current-password"
        />
        <Alert v-if="deletion.failure" type="error" :message="deletion.failure" show-icon />
      </div>
    </Modal>
  </main>
</template>

<style scoped>
.narrow {
  max-width: 880px;
}
</style>
