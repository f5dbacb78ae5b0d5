schema: schema.graphql
generates:
  src/graphql/resolver-types.generated.ts:
    plugins: [typescript, typescript-resolvers]
    config:
      useTypeImports: true
      enumsAsTypes: true
      disableDescriptions: true
      contextType: ./context.ts#Context
      scalars:
        DateTime: { input: unknown, output: number }
        MinorUnits: { input: unknown, output: number }
        JSON: unknown
      mappers:
        Coupon: ../domain/coupon.ts#Coupon as CouponModel
        Claim: ../domain/claim.ts#Claim as ClaimModel
        Discount: ../domain/discount.ts#Discount as DiscountModel
        Event: ../domain/event.ts#FeedEvent
        ConflictError: ../domain/refusal.ts#Conflict
        InputError: ../domain/refusal.ts#Invalid
