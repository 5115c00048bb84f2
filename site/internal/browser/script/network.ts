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

/** No picture is loaded, but a script that waits for one is told that it has come. */
export function standInForPictures(): void {
  const { prototype } = HTMLImageElement;
  Object.defineProperty(prototype, "src", {
    set(this: HTMLImageElement, address: string) {
      this.setAttribute("src", address);
      setTimeout(() => this.dispatchEvent(new Event("load")));
    },
  });
  prototype.decode = () => Promise.resolve();
}

export function standInForNetwork(): void {
  Object.defineProperty(Navigator.prototype, "serviceWorker", { value: serviceWorkers() });
  Object.assign(window, { RTCPeerConnection: PeerConnection, webkitRTCPeerConnection: PeerConnection });
}
