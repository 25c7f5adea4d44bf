<script setup lang="ts">
import { Alert, InputPassword, Modal } from 'ant-design-vue'
import { ref } from 'vue'
import { account, lapsed, loadAccount, startOver } from '../account'
import { api, must } from '../api'
import { useTask } from '../tasks'
import { t } from '../words'

/** Above any dialog that was open when the login ended. */
const LAYER = 1100
const password = ref('')
const { busy, failure, run } = useTask({ toast: false })
const logIn = () =>
  run(async () => {
    await must(api.POST('/api/login', { body: { name: account.value!.user.name, password: password.value } }))
    password.value = ''
    await loadAccount()
  })
</script>

<template>
  <Modal
    :open="lapsed"
    :title="t('lapsed')"
    :ok-text="t('logIn')"
    :cancel-text="t('logOut')"
    :confirm-loading="busy"
    :closable="false"
    :mask-closable="false"
    :keyboard="false"
    :z-index="LAYER"
    @ok="logIn"
    @cancel="startOver()"
  >
    <div class="stack">
      <span class="quiet">{{ t('lapsedWhy') }}</span>
      <InputPassword
        v-model:value="password"
        :aria-label="t('password')"
        :placeholder="t('password')"
        autocomplete="current-password"
        @press-enter="logIn"
      />
      <Alert v-if="failure" type="error" :message="failure" show-icon />
    </div>
  </Modal>
</template>
