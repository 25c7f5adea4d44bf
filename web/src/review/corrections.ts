/** What a reviewer has typed for a block and not saved. It is kept by track, so moving on loses nothing. */
import type { Block, Shapes } from '../api'

export interface Correction {
  /** The block as it was when the typing began. If its version is no longer the server's, there is a conflict. */
  base: Block
  source: string
  translation: string
  look: Block['look']
  everywhere: boolean
}

export const begin = (base: Block): Correction => ({
  base,
  source: base.source,
  translation: base.translation,
  look: base.look && { ...base.look },
  everywhere: false,
})

/** Only what was changed is sent, so saving over a colleague's edit keeps the rest of theirs. */
export function changes({ base, source, translation, look, everywhere }: Correction): Partial<Shapes['BlockEdit']> {
  return {
    ...(source !== base.source && { source }),
    ...(translation !== base.translation && { translation }),
    ...(JSON.stringify(look) !== JSON.stringify(base.look) && { look }),
    ...(everywhere && { everywhere }),
  }
}

export const isChanged = (correction?: Correction) => !!correction && Object.keys(changes(correction)).length > 0
