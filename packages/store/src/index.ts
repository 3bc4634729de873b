export { type DefineStoreOptions, defineStore } from './define-store.js'
export type { StoreDriver, Write } from './driver.js'
