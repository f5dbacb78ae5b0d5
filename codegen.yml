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
        Discount: ../services/claims/quote.ts#OwnedDiscount
        CodeCheck: ../domain/check-code.ts#CodeCheck as CodeCheckModel
        ChangeSuccess: ../domain/result.ts#ChangeSuccess as ChangeSuccessModel
        Event: ../domain/event.ts#FeedEvent
        ConflictError: ../domain/result.ts#Conflict
        InputError: ../domain/result.ts#Invalid
        CouponSuccess: ../domain/result.ts#CouponSuccess as CouponSuccessModel
        ClaimSuccess: ../domain/result.ts#ClaimSuccess as ClaimSuccessModel
        Quote: ../domain/discount.ts#Quote as QuoteModel
        Reservation: ../domain/claim.ts#Reservation as ReservationModel
        Redemption: ../domain/claim.ts#Redemption as RedemptionModel
        CouponConnection: ../domain/page.ts#Page<CouponModel>
        ClaimConnection: ../domain/page.ts#Page<ClaimModel>
        EventConnection: ../domain/page.ts#Page<FeedEvent>
        PoolCode: ../domain/pool.ts#PoolCode as PoolCodeModel
        PoolCodeConnection: ../domain/page.ts#Page<PoolCodeModel>
        CodesSuccess: ../domain/result.ts#CodesSuccess as CodesSuccessModel
        Key: ../domain/key.ts#StoredKey
        KeySuccess: ../domain/result.ts#KeySuccess as KeySuccessModel
