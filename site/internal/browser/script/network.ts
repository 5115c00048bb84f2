// What would reach the network past the Go side's answers gets a stand-in that agrees to everything and does nothing.

import { obliging } from "./typesetters";

function serviceWorkers(): object {
  const active = Object.assign(new EventTarget(), { state: "activated", postMessage: () => undefined });
  const done = () => Promise.resolve(true);
  const registration = Object.assign(new EventTarget(), { scope: location.origin + "/", active, installing: null, waiting: null, update: done, unregister: done });
  return Object.assign(new EventTarget(), {
    controller: null,
    ready: Promise.resolve(registration),
    register: () => Promise.resolve(registration),
    getRegistration: () => Promise.resolve(undefined),
    getRegistrations: () => Promise.resolve([]),
    startMessages: () => undefined,
  });
}

function PeerConnection(): object {
  const description = () => Promise.resolve({ type: "offer", sdp: "" });
  return obliging({ createOffer: description, createAnswer: description, setLocalDescription: description, createDataChannel: () => obliging({}) });
}

export function standInForNetwork(): void {
  Object.defineProperty(Navigator.prototype, "serviceWorker", { value: serviceWorkers() });
  Object.assign(window, { RTCPeerConnection: PeerConnection, webkitRTCPeerConnection: PeerConnection });
}
