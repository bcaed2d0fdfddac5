"""Makes analyzers that know what the configuration names: its motives, and pieces to follow."""

from motivic import Analyzer, Collector
from motivic.catalog import Catalog
from motivic_stream.config import Config
from motivic_stream.state import new_run
from motivic_stream.storage.rehearsals import read_programme
from motivic_stream.storage.themes import read_theme


class AnalyzerFactory:
    def __init__(self, config: Config) -> None:
        """Reads the files, once for all sources."""
        self._config = config
        self._themes = [read_theme(*named, config) for named in config.named_motives.items()]
        self.pieces = read_programme(config.follow)

    def new(self, source: str, catalog: Catalog | None, collector: Collector | None) -> Analyzer:
        """Raises ValueError for an unfit catalog, and MotivicError for an unfit named motive."""
        analyzer = Analyzer(self._config, source=source, run=new_run(), collector=collector)
        if catalog:
            analyzer.restore(catalog)
        for theme in self._themes:
            theme.teach(analyzer)
        for piece in self.pieces:
            analyzer.follow(piece)
        return analyzer
