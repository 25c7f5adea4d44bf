<script setup lang="ts">
/** A course's memory or its glossary. */
import { Button, Dropdown, Input, Menu, MenuItem, message, Pagination, Popconfirm } from 'ant-design-vue'
import { computed, reactive, ref, watch } from 'vue'
import { api, must, type Shapes } from '../api'
import { usualTarget } from '../formats'
import FilePicker from '../parts/FilePicker.vue'
import LanguageSelect from '../parts/LanguageSelect.vue'
import Pending from '../parts/Pending.vue'
import { useLoaded, useTask } from '../tasks'
import { t } from '../words'
import { importWording, type Kind } from './wording'

type Pair = Shapes['Pair']

const PAGE = 50
const FORMATS = { tmx: 'TMX', csv: 'CSV', xlsx: 'Excel' }
const props = defineProps<{ courseId: string; kind: Kind }>()
const language = ref(usualTarget.of(props.courseId) ?? 'zh')
const path = computed(() => ({ course_id: props.courseId, language: language.value, kind: props.kind }))
const {
  value: wording,
  error,
  reload,
} = useLoaded(() => must(api.GET('/api/courses/{course_id}/wording/{language}', { params: { path: path.value } })))
const { busy, run } = useTask()
const [query, page] = [ref(''), ref(1)]
const fresh = reactive({ source: '', target: '' })
const editing = ref<Pair & { was: string }>()
const heading = computed(() => t(props.kind === 'memory' ? 'source' : 'term'))
const found = computed(() => {
  const wanted = query.value.trim().toLowerCase()
  return (
    wording.value?.[props.kind].filter((pair) => `${pair.source}\n${pair.target}`.toLowerCase().includes(wanted)) ?? []
  )
})
watch(found, () => (page.value = Math.max(1, Math.min(page.value, Math.ceil(found.value.length / PAGE)))))
watch(language, () => {
  usualTarget.set(props.courseId, language.value)
  wording.value = editing.value = undefined
  void reload()
})

async function change(pairs: Pair[], remove: string[]) {
  const put = pairs.map(({ source, target }) => ({ source: source.trim(), target: target.trim() }))
  await must(
    api.PATCH('/api/courses/{course_id}/wording/{language}/{kind}', {
      params: { path: path.value },
      body: { put, remove },
    }),
  )
  await reload()
}
const add = () => run(() => change([fresh], []).then(() => Object.assign(fresh, { source: '', target: '' })))
const save = () => run(() => change([editing.value!], [editing.value!.was]).then(() => (editing.value = undefined)))
const take = (file: File) =>
  run(async () => {
    message.success(t('pairsImported', { n: await importWording(props.courseId, language.value, props.kind, file) }))
    await reload()
  })
</script>

<template>
  <span class="quiet">{{ t(`${kind}Why`) }}</span>
  <div class="row">
    <LanguageSelect v-model="language" :aria-label="t('into')" style="width: 220px" />
    <Input
      v-model:value="query"
      allow-clear
      :placeholder="t('search')"
      :aria-label="t('search')"
      style="width: 260px"
    />
    <span class="grow" />
    <FilePicker v-slot="{ choose }" @pick="take"
      ><Button :disabled="busy" @click="choose">{{ t('import') }}</Button></FilePicker
    >
    <Dropdown trigger="click" placement="bottomRight">
      <Button :disabled="!wording?.[kind].length">{{ t('export') }}</Button>
      <template #overlay>
        <Menu>
          <MenuItem v-for="(format, suffix) in FORMATS" :key="suffix">
            <a :href="`/api/courses/${courseId}/wording/${language}/${kind}/file?suffix=${suffix}`" download>{{
              t('exportAs', { format })
            }}</a>
          </MenuItem>
        </Menu>
      </template>
    </Dropdown>
  </div>
  <Pending v-if="!wording" :error @retry="reload" />
  <div v-else class="panel flush">
    <form id="new-pair" @submit.prevent="add" />
    <form id="edited-pair" @submit.prevent="save" />
    <table class="list">
      <thead>
        <tr>
          <th>{{ heading }}</th>
          <th>{{ t('translation') }}</th>
          <th width="180" />
        </tr>
      </thead>
      <tbody>
        <tr>
          <td>
            <Input v-model:value="fresh.source" form="new-pair" required :placeholder="heading" :aria-label="heading" />
          </td>
          <td>
            <Input
              v-model:value="fresh.target"
              form="new-pair"
              required
              :placeholder="t('translation')"
              :aria-label="t('translation')"
            />
          </td>
          <td class="end">
            <Button type="primary" html-type="submit" form="new-pair">{{ t('add') }}</Button>
          </td>
        </tr>
        <tr v-for="pair in found.slice((page - 1) * PAGE, page * PAGE)" :key="pair.source">
          <template v-if="editing?.was === pair.source">
            <td><Input v-model:value="editing.source" form="edited-pair" required :aria-label="heading" /></td>
            <td><Input v-model:value="editing.target" form="edited-pair" required :aria-label="t('translation')" /></td>
            <td class="end">
              <Button size="small" type="link" html-type="submit" form="edited-pair">{{ t('save') }}</Button>
              <Button size="small" type="text" @click="editing = undefined">{{ t('cancel') }}</Button>
            </td>
          </template>
          <template v-else>
            <td>{{ pair.source }}</td>
            <td :lang="language">{{ pair.target }}</td>
            <td class="end">
              <Button size="small" type="link" @click="editing = { ...pair, was: pair.source }">{{ t('edit') }}</Button>
              <Popconfirm
                :title="t('removePair')"
                :ok-text="t('remove')"
                placement="topRight"
                @confirm="run(() => change([], [pair.source]))"
              >
                <Button size="small" type="text">{{ t('remove') }}</Button>
              </Popconfirm>
            </td>
          </template>
        </tr>
      </tbody>
    </table>
    <div v-if="!found.length" class="vacant">
      {{ t(wording[kind].length ? 'noMatch' : kind === 'memory' ? 'noMemory' : 'noGlossary') }}
    </div>
  </div>
  <Pagination
    v-model:current="page"
    :total="found.length"
    :page-size="PAGE"
    :show-size-changer="false"
    hide-on-single-page
  />
</template>
