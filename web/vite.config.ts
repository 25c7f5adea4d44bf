import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'

export default defineConfig({
  plugins: [vue()],
  server: { proxy: { '/api': 'http://127.0.0.1:8080' } },
  build: {
    outDir: '../services/ktrans/gateway/page',
    emptyOutDir: true,
    chunkSizeWarningLimit: 900,
    license: { fileName: 'assets/licences.txt' },
    // The build is committed. With the libraries apart, a change to the page rewrites only a small file.
    rolldownOptions: { output: { codeSplitting: { groups: [{ name: 'libraries', test: /node_modules/ }] } } },
  },
})
