/** Why a file cannot be read, in words that follow "cannot be read:". */
export const DAMAGED = "it is damaged or incomplete. Ask for it again";
export const ENCRYPTED = "it is encrypted with a password. Ask for a copy without one";
