"""Wings, their taxonomy, the glossary and tunnels."""

from msgspec.structs import replace

from wingroom.api.glossary import GlossaryEdit, GlossaryEntry
from wingroom.api.roots import KnownRoot, RootReport
from wingroom.api.taxonomy import Initialised, InitRequest, TaxonomyEdit, TaxonomyEntry, WingInfo
from wingroom.api.tunnels import Followed, NewTunnel, Tunnel
from wingroom.client.calls.arguments import or_fields_of
from wingroom.client.calls.base import Calls, path_of


class RoomCalls(Calls):
    @or_fields_of(InitRequest)
    def init(self, request: InitRequest) -> Initialised:
        return self._call("POST", "/api/init", Initialised, request)

    def taxonomy(self, wing: str | None = None) -> list[TaxonomyEntry]:
        return self._call("GET", "/api/taxonomy", list[TaxonomyEntry], wing=wing)

    @or_fields_of(TaxonomyEdit)
    def edit_taxonomy(self, edit: TaxonomyEdit) -> TaxonomyEntry:
        return self._call("PUT", "/api/taxonomy", TaxonomyEntry, edit)

    def wings(self) -> list[WingInfo]:
        return self._call("GET", "/api/wings", list[WingInfo])

    def record_root(self, report: RootReport) -> KnownRoot:
        """Tells the palace of a repository or folder that is written from.

        `wings.writing_to` makes the report from a checkout.
        """
        self.require_release("0.2.0", "knowing a repository by its history")
        return self._call("POST", "/api/roots", KnownRoot, report)

    def glossary(self, wing: str | None = None) -> list[GlossaryEntry]:
        return self._call("GET", "/api/glossary", list[GlossaryEntry], wing=wing)

    def add_to_glossary(self, edit: GlossaryEdit) -> list[GlossaryEntry]:
        return self._call("POST", "/api/glossary", list[GlossaryEntry], edit)

    def remove_from_glossary(self, term: str, wing: str | None = None) -> list[GlossaryEntry]:
        return self._call("DELETE", "/api/glossary", list[GlossaryEntry], term=term, wing=wing)

    def tunnels(self, wing: str | None = None, to_wing: str | None = None) -> list[Tunnel]:
        return self._call("GET", "/api/tunnels", list[Tunnel], wing=wing, to_wing=to_wing)

    @or_fields_of(NewTunnel)
    def create_tunnel(self, tunnel: NewTunnel) -> Tunnel:
        tunnel = replace(tunnel, label=tunnel.label and self._clean(tunnel.label)[0])
        return self._call("POST", "/api/tunnels", Tunnel, tunnel)

    def follow_tunnels(self, wing: str, room: str, limit: int = 5) -> Followed:
        return self._call("GET", "/api/tunnels/follow", Followed, wing=wing, room=room, limit=limit)

    def delete_tunnel(self, tunnel_id: str) -> Tunnel:
        return self._call("DELETE", path_of("tunnels", tunnel_id), Tunnel)
