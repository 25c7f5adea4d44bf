/** Addresses are in the fragment, so an invitation's code reaches no server log. */
import { createRouter, createWebHashHistory } from 'vue-router'
import { account, loadAccount } from './account'
import AccountPage from './pages/AccountPage.vue'
import CoursePage from './pages/CoursePage.vue'
import CoursesPage from './pages/CoursesPage.vue'
import EntryPage from './pages/EntryPage.vue'
import JoinPage from './pages/JoinPage.vue'
import ResultPage from './pages/ResultPage.vue'
import ReviewPage from './pages/ReviewPage.vue'

const ID = '([0-9a-f]{24})'

export const router = createRouter({
  history: createWebHashHistory(),
  routes: [
    { path: '/', component: CoursesPage },
    { path: '/:mode(login|register)', name: 'entry', component: EntryPage, props: true },
    { path: '/join/:code', name: 'join', component: JoinPage, props: true },
    { path: '/account', component: AccountPage },
    { path: `/courses/:id${ID}/:tab(memory|glossary|settings)?`, name: 'course', component: CoursePage, props: true },
    { path: `/jobs/:id${ID}`, name: 'review', component: ReviewPage, props: true },
    { path: `/jobs/:id${ID}/result`, name: 'result', component: ResultPage, props: true },
    { path: '/:rest(.*)', redirect: '/' },
  ],
})

router.beforeEach(async (to) => {
  // If the server is away, the entry page says so.
  if (!account.value) await loadAccount().catch(() => undefined)
  if (account.value) return to.name === 'entry' ? '/' : true
  if (to.name === 'entry') return true
  if (to.name === 'join') return { path: '/register', query: { code: to.params.code } }
  return { path: '/login', query: to.path === '/' ? {} : { next: to.fullPath } }
})
