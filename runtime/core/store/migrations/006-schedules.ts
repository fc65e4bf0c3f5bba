export const schedules = ``;
