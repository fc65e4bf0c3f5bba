export const integrations = ``;
