/**
 * The app that Enter chooses. A name with a dot is taken as typed, even if it is part of a listed
 * one: a release build is not in the list, and its debug build often is.
 */
export function typedApp(search: string, found: string[]): string {
  const [only, ...others] = found;
  return only && !others.length && !search.includes(".") ? only : search.trim();
}
