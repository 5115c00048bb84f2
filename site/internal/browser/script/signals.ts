/** The messages between a page and the script that runs first in each of its workers. Neither's own code hears them. */
export const ASK = "cg: are you done?";
export const DONE = "cg: done after ";
export const CLOSED = "cg: closed";
export const CONNECT = "cg: connect";
