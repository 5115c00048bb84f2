// What the bundler provides.

/** Where the pages are published. It ends in "/". */
declare const SITE_URL: string;

/** The comments repository on GitHub. */
declare const REPO_URL: string;

/** The pattern of the TeX commands that a note may not run, from the Go package tex. */
declare const UNSAFE_TEX: string;

declare module "*.css" {
  const text: string;
  export default text;
}
