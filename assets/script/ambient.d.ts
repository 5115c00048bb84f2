// What the bundler provides.

/** Where the pages are published. It ends in "/". */
declare const SITE_URL: string;

/** The comments repository on GitHub. */
declare const REPO_URL: string;

declare module "*.css" {
  const text: string;
  export default text;
}
