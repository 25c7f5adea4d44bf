<script setup lang="ts">
import { GlobalOutlined, UserOutlined } from '@ant-design/icons-vue'
import { Button, ConfigProvider } from 'ant-design-vue'
import enUS from 'ant-design-vue/es/locale/en_US'
import zhCN from 'ant-design-vue/es/locale/zh_CN'
import { account, startOver } from './account'
import { api } from './api'
import mark from './mark.svg'
import LapsedLogin from './parts/LapsedLogin.vue'
import { language, t } from './words'

const THEME = {
  token: {
    colorPrimary: '#0f766e',
    colorLink: '#0f766e',
    colorInfo: '#0f766e',
    colorPrimaryBg: '#e6f4f2',
    colorInfoBg: '#e6f4f2',
    colorInfoBorder: '#b5dcd7',
    fontFamily: 'inherit',
  },
}

async function logOut() {
  await api.POST('/api/logout')
  startOver()
}
</script>

<template>
  <ConfigProvider :theme="THEME" :locale="language === 'zh' ? zhCN : enUS" :auto-insert-space-in-button="false">
    <header class="row">
      <RouterLink to="/" class="row brand"><img :src="mark" alt="" width="24" />Knowledge Translator</RouterLink>
      <nav id="trail" class="row grow" />
      <Button type="text" @click="language = language === 'en' ? 'zh' : 'en'">
        <GlobalOutlined aria-hidden="true" />{{ language === 'en' ? '中文' : 'English' }}
      </Button>
      <template v-if="account">
        <RouterLink to="/account" class="user clipped"
          ><UserOutlined aria-hidden="true" /> {{ account.user.name }}</RouterLink
        >
        <Button type="text" @click="logOut">{{ t('logOut') }}</Button>
      </template>
    </header>
    <RouterView v-slot="{ Component, route }">
      <component :is="Component" :key="`${String(route.name)}/${route.params.id}`" />
    </RouterView>
    <LapsedLogin />
  </ConfigProvider>
</template>

<style scoped>
header {
  height: var(--bar);
  padding: 0 8px 0 16px;
  border-bottom: 1px solid var(--line);
  background: #fff;
}
.brand {
  color: var(--ink);
  font-weight: 600;
  white-space: nowrap;
}
.user {
  max-width: 200px;
  padding: 0 8px;
  color: var(--ink);
}
</style>
