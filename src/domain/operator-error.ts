/** Something that the person running a command can put right. It is shown without a stack. */
export class OperatorError extends Error {}
