export const tokens = ``;
