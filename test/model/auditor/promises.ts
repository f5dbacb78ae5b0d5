/** What a finding can be filed under: the five promises, and the rest of the contract. */
export const TOO_MANY = "Never too many";
export const TOO_FEW = "Never too few";
export const DURABLE = "A yes is durable";
export const RETRY = "A retry is safe";
export const LOST_EDIT = "No lost edit";
export const CONTRACT = "Answers and the feed tell the truth";
