import { expect, test } from 'vitest'
import { fillRoute } from './route-path.js'

test.each([
  ['/a/:id', { id: 'x/y' }, '/a/x%2Fy'],
  ['/a/:id(^(\\d)+).png', { id: '7' }, '/a/7.png'],
  ['/near/:lat-:lng', { lat: '1', lng: '2' }, '/near/1-2'],
  ['/a/:id?', {}, '/a'],
  ['/a::b/*', { '*': 'c/d' }, '/a:b/c/d'],
])('fillRoute %s', (route, parameters, path) => {
  expect(fillRoute(route, parameters)).toBe(path)
})
