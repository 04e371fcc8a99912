// The types of /kit.js, served as /kit.d.ts.

/** The origin of the instance that served the kit, such as `https://scores.example.com`. */
export const instance: string;
