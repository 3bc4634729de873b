export { type ThreadStore, type ThreadStoreOptions, threadStore } from './threads/store.js'
